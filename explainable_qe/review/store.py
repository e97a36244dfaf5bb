"""The folder that holds the jobs."""

import os
import secrets
import shutil
import time
from contextlib import suppress
from pathlib import Path

import regex
from platformdirs import user_data_path

from explainable_qe.review.database import MissingError
from explainable_qe.review.job import DATABASE, FILES, Info, Job
from explainable_qe.utils.errors import QEError
from explainable_qe.utils.limits import MEGABYTE, Limits

_ID = regex.compile(r"[0-9a-f]{32}")
_DRAFT_HOURS = 1  # an upload that was never started holds no work
_MOST_HOSTED_JOBS = 1000
_HOUR = 3600


def store_folder(hosted: bool) -> Path:
    """A hosted server has its own, so that it can never show or expire the jobs of the machine's owner."""
    home = os.environ.get("EXPLAINABLE_QE_HOME") or user_data_path("explainable-qe", appauthor=False)
    return Path(home) / ("hosted-jobs" if hosted else "jobs")


class Store:
    def __init__(self, folder: Path, limits: Limits) -> None:
        self.folder, self.limits = folder.absolute(), limits
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def create(self) -> Job:
        self.check_room(self.limits.upload_mb)
        if self.limits.disk_mb and len(self._folders()) >= _MOST_HOSTED_JOBS:
            raise QEError("The server holds as many jobs as it can. Try again later.")
        return Job.create(self.folder / secrets.token_hex(16))  # the id is the job's only key

    def job(self, name: str) -> Job:
        """Opening a job puts off its expiry."""
        if not (_ID.fullmatch(name) and (self.folder / name / DATABASE).exists()):
            raise MissingError
        os.utime(self.folder / name / FILES)
        return Job(self.folder / name)

    def delete(self, job: Job) -> None:
        (job.folder / DATABASE).unlink(missing_ok=True)  # first, so that the job is whole or gone
        shutil.rmtree(job.folder, ignore_errors=True)

    def jobs(self) -> list[tuple[Job, Info]]:
        """The newest first. One that cannot be read is left where it is."""
        found = []
        for job in map(Job, self._folders()):
            with suppress(QEError, OSError):
                found.append((job, job.info()))
        return sorted(found, key=lambda each: -each[1].created)

    def expire(self) -> None:
        for job, info in self.jobs():
            hours = _DRAFT_HOURS if info.state == "draft" else self.limits.idle_hours
            with suppress(OSError):
                if hours and time.time() - (job.folder / FILES).stat().st_mtime > hours * _HOUR:
                    self.delete(job)

    def check_room(self, megabytes: float = 0) -> None:
        if not self.limits.disk_mb:
            return
        used = 0
        for path in self.folder.rglob("*"):
            with suppress(OSError):  # it was deleted meanwhile
                used += path.stat().st_size
        if used / MEGABYTE + megabytes > self.limits.disk_mb:
            raise QEError("The server's space for jobs is full. What was saved is kept. Try again later.")

    def _folders(self) -> list[Path]:
        return [folder for folder in self.folder.iterdir() if _ID.fullmatch(folder.name)]
