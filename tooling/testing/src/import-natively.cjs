// Vitest rewrites `import()` in the files that it loads, but not in those that `require` does.
module.exports = (url) => import(url);
