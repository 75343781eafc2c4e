from pathlib import Path


def test_learning_takes_only_the_named_authors_messages(cli):
    Path("chat.txt").write_text(
        "[01.02.24, 09:15:00] Ann Lee: I like Okonkwo. I am Okonkwo.\n"
        "[01.02.24, 09:16:00] Bo: I like Oktober. It is Oktober.\n"
    )
    refused = cli("learn", "chat.txt", "-m", "sam.txt")
    assert refused.status != 0
    assert "'Ann Lee' (1), 'Bo' (1)" in refused.err
    assert cli("memory").rows == []
    cli("learn", "chat.txt", "--author", "ann lee", "-m", "sam.txt")
    assert cli("memory", "--search", "ok").rows == [["Okonkwo", "2"]]


def test_a_mail_by_someone_else_among_the_sources_is_not_learned(cli):
    Path("a.eml").write_text("From: ann@example.com\n\nI like ham.\n")
    Path("b.eml").write_text("From: bo@example.com\n\nI like eggs.\n")
    command = ("learn", "a.eml", "b.eml", "-m", "sam.txt", "--json")
    assert "2 authors" in cli(*command).error
    assert cli(*command, "--author", "ann@example.com").json == {"sentences": 1}
