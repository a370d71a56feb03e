/** The formats of files: how each is cut into rows, and what it says about its own columns. */
package io.paylake.formats.file;
