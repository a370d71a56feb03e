/**
 * What formats and the mapping share: reusable slots that a format fills with one record's values,
 * and the faults that reject a record.
 */
package io.paylake.formats.row;
