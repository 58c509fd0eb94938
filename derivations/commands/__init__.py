"""The subcommands of `derivations`, each loaded only when it is called."""
