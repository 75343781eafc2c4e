"""English words that are withheld in any context, until the user has written them.

They add to `is_obscene`, whose words are not even in the default vocabulary. A word whose usual
sense is innocent, such as `shoot` or `hot`, belongs in `contexts`. The lists are model-labelled.
"""

SEXUAL = """
    nubile nymph+ onanis* nudest risque cowgirl+ sex sexes sexed sexing sexy sexier sexiest sexiness
    sexless sexolog* sexual* sext sexts sexting sexted oversexed erotic* erotica eroge* autoerotic*
    homoerotic* nude+ nudist+ nudism nudity nudie+ naked nakedness topless scantily undress~
    unclothed striptease stripper+ skinny-dipping x-rated r-rated softcore hardcore penis+ penile
    phall* vagina* vulva* clitor* labia scrot* testic* testes testis foreskin+ glans genital* gonad+
    pubic pubis pubes anus+ anal anally rectum+ rectal* hymen crotch+ groin+ nipple+ teat+ breasts
    bosom+ bosomy busty buxom cleavage buttock+ butt butts booty fanny tush semen sperm sperms
    smegma spunk ejaculat* orgasm* orgiastic erection+ erectile arousal aroused intercourse coitus
    coital copulat* fornicat* foreplay sodom* threesome+ quickie+ fondle~ grope~ fingering fisting
    fisted rimming dogging humping humped spank~ deflower~ bareback seduc* lust lusts lusted lusting
    lustful* lusty lewd* lecher* lech lascivious* licentious* libid* aphrodisiac+ nympho* promiscu*
    raunch* kinky smut smutty sleaz* salacious* prurien* sensual* sultry voluptuous* titillat*
    carnal* virgin virgins virginity virginal lovemaking fetish* bondage dominatri* sadis* sadomaso*
    masochis* voyeur* exhibitionis* flasher+ swinger+ incest* bestiality necrophil* pedo pedos
    pedoph* paedo* pederast* lolita+ jailbait molest* rape~ rapist+ perv pervs pervy pervert*
    perversion+ prostitut* brothel+ bordello+ pimp~ gigolo+ harlot+ courtesan+ concubine+ callgirl+
    streetwalker+ playboy+ playmate+ centerfold+ vibrator+ condom+ lube viagra cialis levitra panty
    panties pantie thong+ lingerie negligee+ g-string+ undies twink+ hooters hottie+ babes hornier
    horniest horniness poon pron pecker+ dong muff scat cuckold* twerk* nsfw onlyfans hookup+
    jerk-off bonk~ nookie nooky
"""

VIOLENT = """
    gunpoint hogtied rohypnol euthaniz* kill~ killings murder* homicid* manslaughter slaughter*
    massacr* genocid* infanticide+ exterminat* assassin* behead* decapitat* dismember* disembowel*
    mutilat* maim~ castrat* strangle~ strangulat* suffocate~ stab~ stabbings bludgeon~ lynched
    lynching+ tortur* slay~ slain butchered butchering butchery bloodbath+ bloodshed carnage gory
    gunned gunman gunmen suicid* self-harm overdose~ terroris* terroriz* jihad* bomb~ bombings
    firebomb* napalm nuke~ shootings kidnap* assault~ brutalis* brutaliz* gassed impale~ enslave~
    cannibal* corpse+ arson arsonist+ pogrom+
"""

PROFANE = """
    hell hells hellish hellhole+ helluva hella damnation bloody frigg* freakin freaking frick* feck*
    suck sucks sucked sucker+ sucking sucky screwed screwing fart~ poop~ poopy pee peed pees peeing
    af fml lmao bs mf fk fkn fking fuk biotch bish bullcrap crapola dipstick+ tosser+ wazoo
"""

DEMEANING = """
    stupid* idiot* idiocy asinine oaf+ oafish bozo+ putz bums hick+ hunchback+ haole+ hymie kafir+
    goy goyim shylock+ apelike gayer gayest gayness moron+ moronic imbecil* cretin* dumb dumber
    dumbest dumbo dimwit* nitwit+ halfwit+ numbskull+ bonehead* airhead+ blockhead+ meathead+ dunce+
    ninny+ simpleton+ dork+ dweeb+ loser+ jerk jerks scum scumbag+ lowlife+ slob+ weirdo+ creep
    creeps freaks psycho+ schizo lunatic+ nutjob+ nutcase+ wacko+ ugly uglier ugliest fatso fatty
    fatties fatass* worthless pathetic bimbo+ floozy+ hussy+ tramp+ wench+ vixen+ hag+ hoe hoes ho
    slag+ spinster+ sissy+ wimp+ pansy cripple cripples crippled midget+ spastic+ mongoloid+ leper+
    junkie+ junky crackhead+ druggie+ queers homos faggy poof+ transvestite+ hermaphrodite+ ladyboy+
    effeminate redneck+ hillbilly+ whitey gringo+ injun+ redskin+ kraut+ polack+ yid+ hebe+ heeb+
    chinaman chinamen coolie+ gypsy+ gyp gypped kaffir+ mulatto* half-breed+ half-caste+ coloreds
    coloureds orientals sambo+ pinko+ commie+ illegals savages subhuman+ infidel+ heathen+
    degenerates nazi+ nazism neo-nazi+ hitler* heil kkk klan* aryan+ feminazi+ incel+ cuck+ trashy
    inbred
"""
