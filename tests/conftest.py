import os

os.environ["MPLBACKEND"] = "Agg"  # tests open no window


def pytest_addoption(parser):
    parser.addoption("--every-alteration", action="store_true", help="alter all of a long step, not a sample")


def pytest_collection_modifyitems(items):
    """Idle workers take tests from the end, so at the front the site is built by one of them only."""
    items.sort(key=lambda item: "site" not in item.fixturenames)
