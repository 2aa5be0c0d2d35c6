# Times C5.0's default tree on a CSV file, and prints the seconds and a result as peers.py does.
library(C50)
rows <- read.csv(commandArgs(trailingOnly = TRUE)[2], stringsAsFactors = TRUE)
features <- rows[names(rows) != "y"]
tree <- C5.0(features, rows$y)
# Its own clock leaves out the time that R takes to pass it the rows.
seconds <- sub(".*Time: ([0-9.]+) secs.*", "\\1", tree$output)
cat(seconds, mean((predict(tree, features) == "c0") == (rows$y == "c0")), "\n")
