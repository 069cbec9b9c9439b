"""What each command does. `cli` imports one only when it runs, so that `--help` is quick."""
