/** The demo: generated traffic through a real broker and the product's own commands. */
package io.paylake.cli.demo;
