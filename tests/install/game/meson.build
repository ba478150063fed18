project('game', 'c')

executable('game', 'game.c', dependencies: dependency('weft'))
executable('game-shared', 'game.c', dependencies: dependency('weft', static: false))
