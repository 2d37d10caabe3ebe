include: base
task: prefixed
gen_prefix: Well,
generation_kwargs: {until: ["\nQ:"], do_sample: false}
