from tests.jobs.kills import kill_repeatedly


def test_kills_at_random_moments_lose_nothing_and_leave_nothing(tmp_path):
    tally = kill_repeatedly(tmp_path, ["server", "worker", "server"], seed=1)
    assert tally["changes acknowledged"]
    assert tally["jobs ready"]
