"""What is timed. Tools are imported inside functions, so that each side's process loads only its own."""

from benchmarks.jobs import answers, deriving, documents, tables

JOBS = {job.name: job for module in (deriving, answers, documents, tables) for job in module.JOBS}
