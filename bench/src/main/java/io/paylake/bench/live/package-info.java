/** The live feed's latency under traffic that flows in real time. */
package io.paylake.bench.live;
