"""The output folder: publishing runs, their history, and comparing them."""
