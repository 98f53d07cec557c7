"""What a result about people may show once it is shared."""

# No figure in a shared result describes fewer people than this.
SMALLEST_GROUP = 5
