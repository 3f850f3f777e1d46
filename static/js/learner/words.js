// What the learner is told.

export const TROUBLES = {
  insecure: [
    "This address cannot use a camera",
    "Browsers allow a camera only on HTTPS. Ask your instructor for a link that starts with https://.",
  ],
  denied: [
    "The camera is blocked",
    "Allow the camera with the icon beside the address bar, then try again. If this page is inside another site, open it in a tab of its own.",
  ],
  missing: ["No camera was found", "Plug one in and try again, or carry on from a phone."],
  busy: [
    "Another app is using the camera",
    "Usually it is your meeting. Stop its video and try again, pick another camera, or carry on from a phone.",
  ],
  unplugged: ["The camera was disconnected", "Plug it back in or pick another, then try again."],
};

export const UNKNOWN = {
  out_of_view: "Your face is out of view. Move into the picture, or a little closer.",
  too_dark: "It is too dark to see you. A lamp in front of you would help.",
  backlit: "The light is behind you. Face the window, or add a lamp in front.",
  too_far: "You are too far away. Move closer to the camera.",
  covered: "The camera seems to be covered. Open its shutter, or pick another camera.",
  frozen: "The picture is frozen. Pause and resume, or pick another camera.",
};

export const ONLY_UNKNOWN = "Until then you count as unknown, which lowers no score.";
export const NOT_SENDING = {
  no_picture:
    "Waiting for a picture. A phone stops its camera while this page is in the background.",
  break: "No picture is sent during the break. Pause turns the camera off too.",
  no_answer: "The server is not answering. Trying again…",
};
export const QUESTION = "How closely were you following just now?";
export const ANONYMOUS = "These are anonymous: your instructor sees only counts.";
export const SENT =
  "Sent, without your name. It fades in two minutes; press again to take it back.";
export const TAKEN_BACK = "Taken back.";
export const THANKS = "Thank you. Your answer is pooled with the others, without your name.";
export const NOT_SENT = "That was not sent, because the connection is lost. Try again in a moment.";
export const ON_BREAK = "The class is on a break.";
export const RETAKE =
  "You have been turned one way for a while. If you now watch the class there, retake the camera check.";
export const OFFLINE = "The connection was lost. Reconnecting…";
export const UNREACHABLE =
  "The class cannot be reached yet. If this lasts, your network may be blocking WebSockets: try another one, such as your phone's.";

export function describeChoice({ choice, name }) {
  return { name: `by name, as ${name}`, total: "class total only", none: "no camera" }[choice];
}

export function describeReading({ retake, more_needed, interval }) {
  return [
    retake && RETAKE,
    more_needed && `To keep you anonymous, you count once ${more_needed} more share this way.`,
    interval > 1 && "The server is busy, so it reads you less often.",
  ]
    .filter(Boolean)
    .join(" ");
}
