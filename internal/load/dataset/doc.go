// Package dataset reads golden pairs, saved answers and JSONL corpora in the
// layouts that people and other tools write.
//
// A file first becomes rows of named values, whatever its format and shape.
// Then each column gets a role from its name, and each row is read by role.
// Columns with no role go to Meta, and some are read as expectations as well.
//
// docs/golden-sets.md has the common cases, and names.go every column's names. These
// are the finer rules.
//
// # Pairs
//
// A default ID outlives moving the row, and changes of spacing or quotation marks.
// Pairs that share a question get a hash of their history too.
//
// An expected answer in brackets stays text, unless its column is ground_truth, has a
// plural name, or has a Python list in every cell. In [["4 May", "May 4"], ["Oslo"]]
// each inner list is a part with its spellings: the first spellings are joined, and
// the others are accepted only if there is one part. A truth column is not read if it
// holds labels or lists, or if an answerable pair leaves it empty.
//
// Nested values go to Meta as JSON, and the members of meta, metadata and
// additional_metadata one by one. Those members are never read as expectations. Nor
// is a near miss such as "unanswerble", which gets a warning.
//
// A value that quotes a whole git conflict loads only if its lines are indented, or
// are in a JSON string or a code fence, since git also writes conflicts inside cells.
//
// # Expectations
//
//   - An accept cell is also split at ";" between items of up to four words. No mark
//     splits it if the expected answer has that mark too. "yes", "ok" and "1" are taken
//     for a reviewer's mark; to accept one, write ["yes"].
//   - Unanswerable also takes a tick, and spreadsheets' WAHR, VRAI and so on. MTRAG's
//     PARTIAL and CONVERSATIONAL are answerable.
//   - A turn may also be {speaker, text}, {from, value}, {type, content} or ("human",
//     "Hi"), and an exchange {user, assistant}, {question, answer} or a list of two.
//     "human" and "customer" are the user; "agent", "ai", "bot" and "model" the
//     assistant. System and tool messages are left out, and a history with an unknown
//     speaker or an image is not read.
//   - A whole conversation is cut at the question. The question column may itself be a
//     list of turns that ends with the user's.
//   - Sources may be [{doc, grade}] or [{id, score}]. Grades are whole, and a negative
//     one is 0. Text is split at commas only if all the parts are file names, addresses
//     or single words. If one of a row's sources cannot be read, none is.
//   - "[1]" and "[ERROR]" are phrases; "-" and "N/A" are not. In JSON and YAML a text
//     is always one phrase.
//
// # Other tools
//
//   - ragas: several ground_truths are joined by line breaks, and a context's <1-hop>
//     label is dropped.
//   - deepeval: in CSV and JSONL, lists are split at "|". Its context is evidence, and
//     never what was retrieved.
//   - promptfoo: defaultTest, {{name}}, $ref to assertionTemplates, and file:// for a
//     .txt or .md file below the set's folder are resolved. Other templates, scenarios,
//     and vars or defaultTest in another file are refused. not-contains, not-icontains
//     and their -any forms give forbidden phrases. Where the meaning would differ, as
//     for icontains, contains-any, not-contains-all, a transform, a threshold or a
//     weight of 0, the assertion is left with a warning.
//   - Chroma: start_index counts characters, so Start stays nil and a suite with Docs
//     reads the index from Meta.
//   - SQuAD: a question is unanswerable if it is_impossible, or if it has no answers
//     and others do. plausible_answers are never answers.
//
// golden/testdata/tools has files that the tools wrote, and the script that made
// them. To fuzz the parsers:
//
//	go test ./internal/load/dataset -run '^$' -fuzz FuzzFile -fuzztime 3m -fuzzminimizetime 1s
package dataset
