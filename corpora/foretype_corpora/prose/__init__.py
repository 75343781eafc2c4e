"""The one judgement of what is prose in a marked-up text, for the readers and for editors."""
