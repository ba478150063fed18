# The editor and the player build the sample themselves. This holds it to the warnings of the other examples.
shared_module('sample', game_entry, 'src/cannon.c', 'src/spark.c', 'src/spin.c',
  include_directories: [weft_include, '..'],
  override_options: ['optimization=0'])
