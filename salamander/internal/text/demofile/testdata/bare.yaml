include: base
task: bare
doc_to_text: question
target_delimiter: "\n"
