package io.paylake.warehouse.table;

import io.paylake.common.Payment;
import org.jspecify.annotations.Nullable;

/**
 * A row of the payments table.
 *
 * @param correctedBy the batch run that inserted it, or null for the stream
 */
public record PaymentRow(Payment payment, @Nullable String correctedBy) {}
