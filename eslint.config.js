import js from '@eslint/js';
import globals from 'globals';

export default [
  js.configs.recommended,
  {languageOptions: {globals: globals.browser}, rules: {eqeqeq: 'error', 'prefer-const': 'error'}},
  {files: ['tests/**'], languageOptions: {globals: {...globals.node, Chart: 'readonly'}}},
  {
    // Users' text must never be read as markup.
    files: ['src/**'],
    rules: {
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({property})),
      ],
    },
  },
];
