"""Every feature's time through the page, REST, the CLI and Python."""
