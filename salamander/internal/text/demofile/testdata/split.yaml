include: base
task: split
doc_to_text: "Now: {{question}}\nSo"
doc_to_target: "{{answer.split('####')[0].strip()}} ({{answer.split('####')[-1].strip()}})"
fewshot_split: train
num_fewshot: 1
fewshot_config:
  sampler: first_n
  doc_to_text: "Was: {{question}}\nSo"
