"""One module for each file type, imported when a file needs it. `filetypes` lists them."""
