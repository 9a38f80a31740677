"""A batch on many machines, through Dask.

    cases -- batch --dry-run --> shares --> workers: clone, batch --> journal --> output file
             reads and resumes   one per repository                   any order   the cases' order

The program still reads the cases, checks a file to be resumed, and writes every answer. Only this
process writes the output, and it takes each share once: a share that Dask runs again, after its
worker died, can double nothing.
"""

from ._batch import batch

__all__ = ["batch"]
