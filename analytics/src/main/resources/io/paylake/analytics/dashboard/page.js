// Puts the page together, and draws it again whenever the address, the figures or the status change.

import {Address, followLink} from './address.js';
import {cardFrame} from './card.js';
import {controls, header} from './controls.js';
import {SECOND} from './format.js';
import {repeat} from './lit/directives/repeat.js';
import {html, nothing, render} from './lit/lit-html.js';
import {Loader} from './loader.js';
import {health, notes} from './notices.js';
import {cardsOf, titleOf} from './screens.js';
import {ask, pause} from './server.js';

const STATUS_PATIENCE = 30 * SECOND;
const STATUS_PAUSE = 5 * SECOND;
const BAD_REQUEST = 400;

const loader = new Loader(cardsOf, draw);
let address;
let status;
let arrive;

function cards(shown) {
  const visible = shown.cards.filter(card => card.body);
  return html`${notes(shown)}
    <div class="cards">
      ${repeat(
        visible,
        card => card.id,
        card => cardFrame(card, shown, address),
      )}
    </div>`;
}

function content({shown, failure}) {
  if (failure?.status === BAD_REQUEST) {
    return html`<p class="notice bad" id="refusal" role="alert">
      This address cannot be shown. ${failure.message} <a href="/?">Go to the opening view</a>
    </p>`;
  }
  return shown ? cards(shown) : failure ? nothing : html`<p class="empty">Loading…</p>`;
}

function draw() {
  const {shown, failure} = loader;
  const isLoading = !failure && shown?.address !== address;
  document.title = `${titleOf(address)} · paylake`;
  render(
    html`${header(address)}
      ${health(status, shown?.view, failure?.status === BAD_REQUEST ? null : failure)}
      ${controls(address, shown, isLoading)}
      <main tabindex="-1" aria-busy=${isLoading}>${content(loader)}</main>`,
    document.body,
  );
  if (!isLoading) {
    arrive?.();
    arrive = null;
  }
}

function navigate() {
  const before = address;
  address = Address.current();
  const top = history.state?.scrollY ?? (before?.screen === address.screen ? null : 0);
  arrive = () => {
    if (top != null) {
      scrollTo({top});
    }
    // The link that was followed may be gone, and the keyboard would start from the top.
    if (before && document.activeElement === document.body) {
      document.querySelector('main').focus({preventScroll: true});
    }
  };
  loader.follow(address);
  draw();
  document.querySelectorAll('form').forEach(form => form.reset());
}

async function watchStatus() {
  for (;;) {
    status = await ask('status.json', STATUS_PATIENCE);
    draw();
    await pause(STATUS_PAUSE);
  }
}

addEventListener('popstate', navigate);
addEventListener('click', followLink);
navigate();
watchStatus();
