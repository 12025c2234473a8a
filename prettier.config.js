export default {
  printWidth: 120,
  semi: false,
  singleQuote: true,
  arrowParens: 'avoid',
  overrides: [{ files: '*.css', options: { singleQuote: false } }],
}
