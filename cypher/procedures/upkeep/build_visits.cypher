// Groups a chunk's events into visits, chains the visits, and files each under its local day.
// A visit is a run of events with one label, each starting less than the merge gap after the latest
// end so far. Each span is [its first event, the event that ends last, one past its last event].
// Estimated events never share a visit with others.
CALL (chunk, person, kind, labels, starts, ends, length, events) {
  WITH reduce(scan = {spans: [], first: 0, latest: 0}, i IN range(1, length) |
    CASE WHEN i < length AND labels[i] = labels[i - 1] AND starts[i] - ends[scan.latest] < chunk.merge_gap
              AND (coalesce(chunk.others[i].origin, '') = 'estimated') = (coalesce(chunk.others[i - 1].origin, '') = 'estimated')
         THEN CASE WHEN ends[i] < ends[scan.latest] THEN scan
                   ELSE {spans: scan.spans, first: scan.first, latest: i} END
         ELSE {spans: scan.spans + [[scan.first, scan.latest, i]], first: i, latest: i} END).spans AS spans
  CALL (chunk, person, kind, labels, events, spans) {
    UNWIND spans AS span
    WITH span, events[span[0]] AS first, events[span[1]] AS latest
    CREATE (v:Visit {
      person: person, kind: kind, label: labels[span[0]], seq: first.seq,
      at: first.at, end: coalesce(latest.end, latest.at), events: span[2] - span[0],
      origin: CASE chunk.others[span[0]].origin WHEN 'estimated' THEN 'estimated' END
    })
    FOREACH (e IN events[span[0]..span[2]] | CREATE (v)-[:MADE_OF]->(e))
    RETURN collect(v) AS visits
  }
  CALL (visits, spans, starts, ends) {
    UNWIND range(1, size(visits) - 1) AS i
    WITH visits[i - 1] AS earlier, visits[i] AS later,
         (starts[spans[i][0]] - ends[spans[i - 1][1]]) / 1000000 AS seconds
    CREATE (earlier)-[:THEN {seconds: CASE WHEN seconds > 0 THEN seconds ELSE 0 END}]->(later)
  }
  MATCH (p:Person {id: person})
  UNWIND visits AS v
  WITH p, date(v.at) AS date, collect(v) AS included
  MERGE (day:Day {person: person, date: date})
  ON CREATE SET day.new = true
  FOREACH (v IN included | CREATE (day)-[:INCLUDES]->(v))
  WITH p, day WHERE day.new
  REMOVE day.new
  CREATE (p)-[:LIVED]->(day)
}
