"""The catalogues: one .po file a language."""
