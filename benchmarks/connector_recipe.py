"""The peer: events and their chain, written as the Neo4j Spark connector's manual advises.

Nodes go first, with `labels` and `node.keys` under a unique constraint; then relationships, with the `keys`
strategy on one partition. It takes a CSV file, writes to NEO4J_URI, and prints the seconds of the two writes.
"""

import os
import sys
import time

from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as sql

from lpami.cypher.client import Client
from lpami.ingest.spark.launch import prepare_launch
from lpami.runtime.progress import silent
from lpami.runtime.settings import connection_from_environment

_TUNED = ("spark.driver.extraJavaOptions", "spark.sql.codegen.wholeStage")  # it gets the defaults


def main(source: str) -> None:
    connection = connection_from_environment()
    with Client(connection).session(write=True) as session:
        session.run("CREATE CONSTRAINT FOR (e:Event) REQUIRE e.id IS UNIQUE").consume()
    launch = prepare_launch(silent)
    os.environ.update(launch.environment)
    settings = {name: value for name, value in launch.settings.items() if name not in _TUNED}
    settings["spark.driver.memory"] = "4g"
    spark = SparkSession.builder.config(map=settings).getOrCreate()
    chain = Window.partitionBy("person").orderBy("at")
    events = (
        spark.read.csv(source, "person string, at timestamp, label string", header=True)
        .withColumns({"kind": sql.lit("activity"), "seq": sql.lit(0)})
        .withColumn("id", sql.sha2(sql.concat_ws("|", "person", "at", "label"), 256).substr(1, 16))
        .withColumn("next", sql.lead("id").over(chain))
        .withColumn("seconds", sql.lead("at").over(chain).cast("long") - sql.col("at").cast("long"))
        .cache()
    )
    events.count()
    server = {
        "url": connection.uri,
        "authentication.basic.username": connection.username,
        "authentication.basic.password": connection.password,
    }
    nodes = {"labels": ":Event", "node.keys": "id"}
    relationships = {
        "relationship": "NEXT",
        "relationship.save.strategy": "keys",
        "relationship.source.labels": ":Event",
        "relationship.source.save.mode": "Match",
        "relationship.source.node.keys": "id:id",
        "relationship.target.labels": ":Event",
        "relationship.target.save.mode": "Match",
        "relationship.target.node.keys": "next:id",
        "relationship.properties": "seconds",
    }
    started = time.perf_counter()
    writer = events.drop("next", "seconds").write.format("org.neo4j.spark.DataSource")
    writer.mode("overwrite").options(**server, **nodes).save()
    links = events.where("next IS NOT NULL").select("id", "next", "seconds").coalesce(1)
    links.write.format("org.neo4j.spark.DataSource").mode("append").options(**server, **relationships).save()
    print(time.perf_counter() - started)


if __name__ == "__main__":
    main(sys.argv[1])
