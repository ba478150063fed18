meddled_embed = executable('weft-embed-meddled', 'meddler.c',
  objects: embed.extract_all_objects(recursive: false),
  link_args: '-Wl,--wrap=weft_progress,--wrap=weft_threads_set,--wrap=pthread_create',
  link_language: 'cpp',
  override_options: ['optimization=0'],
  build_by_default: false,
  dependencies: embed_deps)
embed_picture = executable('picture', 'picture.c',
  override_options: ['optimization=0'],
  build_by_default: false,
  dependencies: [battle_dep, stb_dep])

if get_option('b_sanitize') == 'none'
  test('embed', find_program('embed.sh'), args: [embed, meddled_embed, embed_picture, battle, battle_assets],
    suite: 'tooling', timeout: 300)
endif
