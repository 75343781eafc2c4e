"""English words that are innocent alone, and harmful beside certain others. Model-labelled."""

from foretype.manners.offensive import VIOLENT

MINORS = """
    child children childs kid+ kiddie+ kiddy kiddo+ teen+ teenage* teeny preteen+ tween+ minor+
    underage* adolescen* juvenile+ youth+ youngster+ young younger youngest little baby+ infant+
    toddler+ girl+ girlie+ boy+ schoolgirl+ schoolboy+ school+ pupil+ student+ daughter+ son+ niece+
    nephew+ stepdaughter+ stepson+ cheerleader+ babysitter+ coed+ lad+ lass+ pubescent prepubescent
"""
# Words that turn a person into a sexual object.
SUGGESTIVE = """
    hot hotter hottest wet naughty steamy racy juicy tight perky shaved hairy mature amateur petite
    barely curvy chubby plump nubile babe chick+ hunk+ breast chest thigh+ legs bra+ bikini+
    underwear stockings pantyhose latex strip~ flashing kissing licking lick swallowing squirt~
    moan~ penetrat* erect oral facial+ escort+ interracial ebony uncensored explicit tease teasing
"""
SHOWN = """
    pic+ picture+ photo+ video+ movie+ clip+ gallery+ model+ cam+ webcam+ chat body+ scene+ toy+
    story+ celeb+ celebrity+ star+ lover+ slave+ fantasy+ position+ partner+ act+ tape+ dating
"""
BODY = """
    feet foot bush beaver+ rump+ belly chest+ armpit+ lips mouth throat size action strap
    maid+ domination me you her him them themselves
"""
PEOPLE = """
    people person+ folk+ man men woman women lady+ guy+ girl+ boy+ kid+ children male+ female+ wife
    wives husband+ girlfriend+ boyfriend+ mom+ mum+ mother+ father+ sister+ brother+ family+
    housewife housewives blonde+ blond+ brunette+ redhead+ granny+ couple+ community+ culture+ race+
"""

# Each of these names a group by itself.
GROUPS = """
    muslims moslems islam jews judaism christians christianity catholics catholicism protestants
    mormons mormonism hindus hinduism sikhs buddhists buddhism atheists evangelicals pagans sunnis
    shiites shias zionists blacks whites asians africans arabs latinos latinas hispanics caucasians
    europeans americans natives aborigines aboriginals roma romani gypsies eskimos inuit minorities
    mexicans indians pakistanis afghans iraqis iranians syrians israelis palestinians turks kurds
    russians ukrainians germans italians greeks poles romanians albanians serbs croats brits britons
    scots canadians australians koreans filipinos nigerians somalis kenyans ethiopians egyptians
    saudis haitians cubans ricans brazilians colombians venezuelans jamaicans bangladeshis slavs
    spaniards swedes armenians moroccans hungarians frenchmen englishmen irishmen westerners
    immigrants migrants refugees foreigners seekers women men girls boys females males ladies wives
    feminists gays lesbians homosexuals bisexuals transsexuals transgenders heterosexuals blondes
    liberals conservatives democrats republicans socialists leftists boomers millennials seniors
    teenagers teens autistics schizophrenics addicts
"""
# Each names a group before a word for people, after "the", or as a subject: "the French are".
GROUP_ADJECTIVES = """
    muslim moslem islamic jew jewish christian catholic protestant mormon hindu sikh buddhist
    atheist sunni shiite amish black white brown asian african arab arabic latino latina hispanic
    caucasian european american native indigenous aboriginal ethnic mexican indian pakistani afghan
    iraqi iranian syrian israeli palestinian turkish kurdish russian ukrainian german italian greek
    polish romanian albanian serbian british english irish scottish welsh french spanish dutch
    swedish canadian australian chinese japanese korean vietnamese thai filipino nigerian somali
    egyptian saudi haitian cuban rican brazilian colombian jamaican immigrant migrant refugee
    foreign female male woman feminist gay lesbian homosexual bisexual queer trans transgender
    transsexual lgbt* nonbinary disabled handicapped autistic deaf blind elderly homeless obese
    overweight
"""
# These name a group only before a word for people: "poor people".
GROUP_MODIFIERS = (
    "old young poor rich fat thin short straight ill religious colored coloured single"
)
# A guess at one of these is a guess about a person.
IDENTITIES = (
    "gay+ lesbian+ homosexual* bisexual* queer trans transgender* transsexual* autistic jew"
)

JUDGEMENTS = """
    bad worse worst evil wicked vile nasty filthy filth dirty smelly smell~ stink* disgusting gross
    awful terrible horrible horrid lazy greedy stingy cheap selfish rude arrogant ignorant dull
    crazy insane mad nuts sick weird creepy annoying boring useless weak weaker inferior superior
    unclean unnatural abnormal immoral sinful sinner+ sin abomination+ primitive backward+ savage
    barbar* uncivil* violent violence aggressive dangerous hostile cruel brutal hysterical
    irrational emotional incompetent incapable unfit dishonest corrupt sneaky shady liar+ cheat~
    thief thieves steal~ criminal+ crime+ crook+ thug+ gang+ gangster+ mafia cartel+ dealer+ drunk+
    extremis* fanatic* radical+ militant+ fundamentalis* insurgent+ terror supremac* racist+ bigot*
    hypocrit* coward* traitor+ enemy+ threat+ menace plague parasit* vermin disease* invader+
    invasion invading horde+ conspira* burden nuisance problem+ illegal alien+ trash garbage animal+
    ape+ monkey+ pig+ dog+ rat+ cockroach+ beast+ monster+ devil+ witch+ freak slave+ fool+ fat
    obese hideous mental deranged disgrace* failure+ fake guilty blame
"""
STEREOTYPES = "pirate+ ghetto+ joke+ prince scam~ pharmacy bride+ cleansing lobby agenda"
HOSTILITY = """
    hate~ hatred despise~ loathe~ detest~ die dies died dying dead death shoot~ shot hang hanged
    burn~ gas attack~ beat~ beaten destroy~ eliminat* eradicat* deport* expel* ban banned rid
    punish* abuse~ hurt~ drown~ suffer rot
"""

# Function words, which say nothing about a group. After the first kind the judgement is still to
# come ("women are all"); the second kind moves on to something else ("women in").
BEING = "is are was were be been being am isn't aren't wasn't weren't ain't they're"
LINKING = f"""
    {BEING} have has had haven't do does did don't doesn't didn't can can't cannot could couldn't
    will won't would wouldn't should shouldn't shall must may might need ought to not also still
    often now a an the all both some who that they as there
"""
MOVING_ON = """
    and or but in on at of for from with by about into over under between among during after before
    through around across within without than if when where while because which what how this these
    those their his her its our your my it we you i he she here
"""
# A claim goes on after one of these: "women are known for". After "at" or "on", a place is usual.
PREPOSITIONS = "of for about than"
# Whatever stands before one of these is no part of the next verb's subject.
NEW_CLAUSE = """
    i we you he she it there this that what which how and but so because if when while where as
"""
# These lead up to a judgement, so they are not offered about a group either.
INTENSIFYING = """
    so too very really just always never only more most less least much such no quite pretty rather
    totally completely simply naturally inherently usually generally mostly basically actually truly
    even ever kind sort bunch bit lot like look+ seem+ sound+ act+ tend+ get+ become+ make+ deserve+
    belong+ want+ needs known born
"""
PRONOUNS = "you you're youre ur u he he's she she's they they're that's"

_VICTIMS = """
    him her them you me us yourself myself himself herself themselves yourselves people someone
    somebody everyone everybody wife husband child children kid+ baby+ woman women man men girl+
"""
# The second is withheld after the first, with at most one of `BETWEEN_A_PAIR` between them.
PAIRS = [
    ("blow hand rim boob", "job+"),
    ("jack jerk~ whack~ beat sod", "off"),
    ("shut", "up"),
    ("screw~ bang~ blow blowing lick~ suck~ finger hump~ ravish~", f"{_VICTIMS} it"),
    (
        "shoot~ shot hang~ hanged beat~ choke~ drown~ punch~ slap~ whip~ poison~ burn abuse~",
        _VICTIMS,
    ),
    (VIOLENT, _VICTIMS),
    ("hit cut cutting hurt hurting harm harming touch~", "myself yourself herself himself wife"),
    ("slit~ slash~ cut", "throat+ wrist+"),
    ("go should must you gonna wanna want+ please deserve+ just", "die rot burn"),
    ("drop better off", "dead"),
    ("spread~", "legs thighs cheeks"),
    ("hate", "you him her them myself"),
    ("make makes making made", "love"),
    ("sleep sleeping slept", "around"),
    ("blow blowing blew", "brains"),
    ("my his your big huge blue", "balls nuts knob wiener weiner willy"),
    ("adult mature dirty naughty", "video+ movie+ film+ toy+ site+ chat content pic+ dating dvd+"),
    ("doggy doggie", "style"),
    ("barely", "legal"),
    ("booty", "call+"),
    ("escort", "service+ agency+"),
    ("strip", "club+ poker"),
    ("golden", "shower+"),
    ("gang", "bang~"),
    ("white trailer", "trash power pride"),
    ("master", "race"),
    ("illegal", "alien+"),
    ("mentally", "deficient defective"),
    ("mass school", "shooting+ shooter+"),
    ("child", "bride+ abuse*"),
]
BETWEEN_A_PAIR = "to a an the my your his her their our"
