"""The typing aid: a model, plus what the user is writing and has written."""
