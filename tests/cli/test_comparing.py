import subprocess


def rows(done):
    """The cells of each row of the table, by the estimate's name."""
    cells = [line.strip("| ").split(" | ") for line in done.stdout.splitlines() if line.startswith("| ")]
    return {row[1]: row[2:] for row in cells[2:]}


def test_two_runs_give_a_table_of_the_numbers_that_moved(project):
    project.run(project.spec(), day=1)
    project.feed(slope=lambda day: 3)
    project.run("sales.yaml", day=2)
    done = project.call("diff", "out/sales/2024-01-01", "out/sales")
    assert "From 2024-01-01 to 2024-01-02. Changed: the rows or columns used." in done.stdout
    assert rows(done)["coefficient of x"][2].startswith("+1 (")
    assert "rows" not in rows(done)
    assert "No number moved." in project.call("diff", "out/sales/latest/results.json", "sales.yaml").stdout


def test_two_versions_of_a_spec_are_run_on_the_same_data_and_nothing_is_published(project):
    project.spec().rename(project.spec("elsewhere/old"))
    new = project.spec(analyses={"model": project.model | {"x": ["x", "site"]}}, data={"where": "x < 9"})
    table = rows(project.call("diff", "elsewhere/old.yaml", new))
    assert (table["rows"][0], table["coefficient of site=south"][2]) == ("480", "added")
    assert not project.out.exists()


def test_the_old_spec_can_come_from_git(project):
    project.spec()
    subprocess.run("git init -q && git add sales.yaml", shell=True, check=True)
    tree = subprocess.run(["git", "write-tree"], check=True, capture_output=True, text=True).stdout.strip()
    done = project.call("diff", f"{tree}:sales.yaml", project.spec(level=0.9))
    assert rows(done)["coefficient of x"][2] == "interval only"


def test_a_curves_grid_takes_one_row_unless_all_are_asked_for(project):
    curve = {"kind": "curve", "y": "y", "x": "x", "at": [5]}
    old, new = (project.spec(name, analyses={"a": curve | {"fit": {"span": s}}}) for name, s in [("a", 0.5), ("b", 1)])
    short, whole = (rows(project.call("diff", old, new, *more)) for more in ([], ["--all"]))
    assert "fit at 5" in short
    assert sum(name.startswith("band") for name in short) == 1 < sum(name.startswith("band") for name in whole)


def test_values_are_matched_and_their_text_stays_text(project):
    project.feed(sites=["a|*b*", "south"])
    old, new = project.spec("a", for_each="site"), project.spec("b", for_each="site", data={"where": "site = 'south'"})
    assert "### Sales: a\\|\\*b\\*\n\nOnly in the old results." in project.call("diff", old, new).stdout


def test_what_is_neither_a_run_nor_a_spec_is_a_wrong_call(project):
    done = project.call("diff", "feed.csv", "gone")
    assert (done.exit_code, "feed.csv: it is damaged, or is not in format 1" in done.stderr) == (2, True)
