import pytest

from recalld.daemon import pacing


class Clock:
    """Stands for the `time` module."""

    now = 1_000.0
    cpu = 0.0

    def monotonic(self):
        return self.now

    def thread_time(self):
        return self.cpu


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(pacing, "time", Clock())
    return pacing.time


@pytest.mark.parametrize(("cost", "wait"), [(0.001, 10), (0.05, 50), (9, 300)])
def test_a_costlier_chore_is_done_less_often_within_bounds(clock, cost, wait):
    ration = pacing.Ration(share=0.001, shortest=10, longest=300)
    assert ration.due()
    with ration.spending():
        clock.cpu += cost
    assert ration.remaining() == pytest.approx(wait)
    clock.now += wait + 1
    assert ration.due()


def test_the_wait_doubles_with_each_failure_until_a_success(clock):
    retries = pacing.Backoff(first=2, last=10)
    waits = []
    for _ in range(5):
        retries.failed()
        waits.append(retries.remaining())
    assert waits == [2, 4, 8, 10, 10]

    retries.succeeded()
    assert (retries.due(), retries.failing) == (True, False)


def test_polls_slow_down_in_a_lull_and_quicken_at_a_change(clock):
    polls = pacing.Lull(shortest=0.2, longest=4, after=60)
    waits = []
    for seconds in (0, 15, 45, 3_600):
        clock.now += seconds
        waits.append(polls.wait())
    assert waits == [0.2, 1, 4, 4]

    polls.stir()
    assert polls.wait() == 0.2
