from tests.jobs.kills import has_ended
from tests.samples import two_uses
from tests.server import Server, wait_for


def test_after_a_kill_views_and_links_are_the_same_and_no_worker_stays(tmp_path):
    server = Server(tmp_path)
    routes = ("", "/points", "/lines", "/values")
    with server:
        view = server.api.map(two_uses())
        token = server.api.json("POST", f"views/{view['id']}/shares")["token"]
        before = [server.api.read(f"views/{token}{route}") for route in routes]
        workers = server.process.children(recursive=True)
        server.process.kill()
        server.process.wait()

    assert workers
    wait_for(lambda: all(map(has_ended, workers)))
    with server:
        assert [server.api.read(f"views/{token}{route}") for route in routes] == before
