"""Files and pasted cells become a `Table`."""
