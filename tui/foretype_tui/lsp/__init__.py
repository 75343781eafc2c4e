"""`foretype lsp`: the engine's `Document`, for editors that speak the Language Server Protocol."""
