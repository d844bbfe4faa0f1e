"""What the commands in `bench` are made of."""
