# The game alone. It also needs render/transform.c, and examples/ on the include path.
battle_sources = files('battle.c', 'combat.c', 'config.c', 'effects.c', 'fleets.c', 'flight.c', 'grid.c')
battle_assets = meson.project_source_root() / 'examples/battle/assets'
