include: base
task: delimited
description: Be brief.
doc_to_text: "Q: {{ question | trim }}\nA: "
target_delimiter: "-> "
fewshot_delimiter: "\n===\n"
num_fewshot: 1
repeats: 2
generation_kwargs: {until: ["===", "Q:"], max_gen_toks: 48, do_sample: true, temperature: 0.5, top_p: 0.9}
