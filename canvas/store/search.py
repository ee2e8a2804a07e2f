"""Full-text search through agents' work: who has worked on this?"""

import json
import re

from sqlalchemy import Connection

from canvas.store import tables  # noqa: F401 (the schema below needs its `work`)

SCHEMA = (
    "CREATE VIRTUAL TABLE work_search USING fts5"
    "(text, content='work', content_rowid='id', tokenize='porter unicode61')",
    "CREATE TRIGGER work_added AFTER INSERT ON work BEGIN "
    "INSERT INTO work_search(rowid, text) VALUES (new.id, new.text); END",
    "CREATE TRIGGER work_removed AFTER DELETE ON work BEGIN "
    "INSERT INTO work_search(work_search, rowid, text) VALUES ('delete', old.id, old.text); END",
)

_MOST_TERMS = 24
_MOST_AGENTS = 50
_EVIDENCE = 3
_FILLER = frozenset(
    [
        "a",
        "an",
        "and",
        "did",
        "do",
        "for",
        "has",
        "have",
        "in",
        "is",
        "it",
        "of",
        "on",
        "or",
        "the",
        "this",
        "that",
        "to",
        "was",
        "what",
        "which",
        "who",
        "with",
        "worked",
    ]
)

# bm25 is negative, lower being better. Changing a file, or being asked to, counts for more
# than reading or mentioning it.
_HITS = """
SELECT work.agent_id, work.id,
       bm25(work_search) * CASE work.kind WHEN 'edited' THEN 3 WHEN 'task' THEN 2 ELSE 1 END
FROM work_search CROSS JOIN work ON work.id = work_search.rowid
WHERE work_search MATCH ? AND work.project_id = ? ORDER BY 3, 2 DESC
"""
_SNIPPETS = """
SELECT work.id, work.kind || ': ' || snippet(work_search, 0, '', '', '…', 24)
FROM json_each(?) CROSS JOIN work_search ON work_search.rowid = json_each.value
CROSS JOIN work ON work.id = work_search.rowid WHERE work_search MATCH ?
"""


def _expression(query: str) -> str:
    """Any of the words. A path is one phrase, and nothing in the query is FTS5 syntax."""
    words = [word for word in query.lower().split() if word.strip("?") not in _FILLER]
    phrases = (" ".join(re.findall(r"[^\W_]+", word)) for word in words or query.split())
    terms = [f'"{phrase}"' + "*" * (len(phrase) > 2) for phrase in phrases if phrase]
    return " OR ".join(terms[:_MOST_TERMS])


def search(connection: Connection, project_id: int, query: str) -> dict[int, list[str]]:
    """Agent id -> the evidence, best agent first."""
    if not (expression := _expression(query)):
        return {}
    hits: dict[int, list[int]] = {}
    scores: dict[int, float] = {}
    rows = connection.exec_driver_sql(_HITS, (expression, project_id))
    for agent, work, score in rows:
        if agent not in hits and len(hits) == _MOST_AGENTS:
            break
        found = hits.setdefault(agent, [])
        if len(found) < _EVIDENCE:
            found.append(work)
            scores[agent] = scores.get(agent, 0) + score / len(found) ** 2
    rows.close()
    wanted = json.dumps([work for found in hits.values() for work in found])
    snippets = {
        row[0]: row[1] for row in connection.exec_driver_sql(_SNIPPETS, (wanted, expression))
    }
    return {
        agent: list(dict.fromkeys(snippets[work] for work in hits[agent]))
        for agent in sorted(hits, key=scores.__getitem__)
    }
