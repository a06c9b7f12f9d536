"""What tests share: wikis to play on, a faulty network and a browser."""
