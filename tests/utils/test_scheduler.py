"""Taking turns at the models."""

import threading

from serving import until

from explainable_qe.utils import scheduler as scheduler_module
from explainable_qe.utils.scheduler import InferenceScheduler


def test_a_single_pair_waits_for_one_batch_at_most():
    scheduler, order = InferenceScheduler(), []

    def batch(name):
        with scheduler.take():
            order.append(name)

    def single():
        with scheduler.priority():
            batch("single")
            batch("single")

    threads = [*(threading.Thread(target=batch, args=["file"]) for _ in range(3)), threading.Thread(target=single)]
    with scheduler.take():
        for count, thread in enumerate(threads, 1):
            thread.start()
            until(lambda count=count: len(scheduler._queue) == count)
    for thread in threads:
        thread.join()
    assert order == ["single"] * 2 + ["file"] * 3


def test_nobody_sleeps_for_good_when_patience_runs_out_between_turns(monkeypatch):
    monkeypatch.setattr(scheduler_module, "_PATIENCE", 0.05)
    scheduler, order = InferenceScheduler(), []

    def slow():
        with scheduler.take():
            order.append("file")

    with scheduler.priority():
        threading.Thread(target=slow, daemon=True).start()
        until(lambda: order, 10)
