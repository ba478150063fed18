test('editor', find_program('session.sh'), args: [editor, player], suite: 'tooling', timeout: 600)
