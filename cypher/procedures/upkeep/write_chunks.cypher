// Writes the chunks in $events. The Spark connector puts the same line before write_chunk.
UNWIND $events AS event
// include upkeep/write_chunk
