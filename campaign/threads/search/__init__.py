"""Full-text search, on each database's own index."""

from campaign.threads.search.indexing import index, index_many, index_new
from campaign.threads.search.querying import Query, find
from campaign.threads.search.words import parse

__all__ = ["Query", "find", "index", "index_many", "index_new", "parse"]
