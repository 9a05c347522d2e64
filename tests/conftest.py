import os

os.environ["MPLBACKEND"] = "Agg"  # tests open no window
