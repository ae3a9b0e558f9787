const CIRCLE = "M12 3a9 9 0 1 0 0 18a9 9 0 0 0 0-18z";

const OUTLINES = {
  overview: "M3 13h4l3-8 4 14 3-8 1 2h3",
  faults: "M12 4 2.5 20h19zM12 10v4.5M12 17.2v.1",
  invariants: "M12 3 4.5 6v6c0 4.5 3 7.5 7.5 9 4.5-1.5 7.5-4.5 7.5-9V6zM9 10.5h6M9 13.5h6",
  review: "M4 5h16v11h-9l-4.5 4v-4H4zM9 10.5l2 2 4-4",
  learning: "M3 18l6-6 4 3 8-9M16 6h5v5",
  coverage: "M4 4h7v7H4zM13 4h7v7h-7zM4 13h7v7H4zM13 13h7v7h-7z",
  bots: "M5 8h14v11H5zM12 4v4M9.5 12.5v2M14.5 12.5v2M2 12v3M22 12v3",
  steering: "M4 7h9M17 7h3M4 17h3M11 17h9M13 4.5h4v5h-4zM7 14.5h4v5H7z",
  good: `${CIRCLE}M8 12.5l3 3 5-6`,
  bad: `${CIRCLE}M12 7.5v5.5M12 16.2v.1`,
  yes: "M5 12.5l5 5 9-11",
  no: "M6 6l12 12M18 6 6 18",
  search: "M10.5 4a6.5 6.5 0 1 0 0 13a6.5 6.5 0 0 0 0-13zM15.5 15.5 20 20",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  replay: "M20 12a8 8 0 1 1-2.6-5.9M20 3v5h-5",
  mute: "M6 17V11a6 6 0 0 1 12 0v6M4 17h16M10 21h4M4 4l16 16",
  edit: "M4 20l1-4L16 5l3 3L8 19zM14 7l3 3",
  add: "M12 5v14M5 12h14",
  back: "M14 6l-6 6 6 6",
  more: "M10 6l6 6-6 6",
  theme: "M20 14.5A8.5 8.5 0 0 1 9.5 4a8.5 8.5 0 1 0 10.5 10.5z",
  leave: "M10 4H5v16h5M15 8l4 4-4 4M19 12H9",
};

export type IconName = keyof typeof OUTLINES;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={OUTLINES[name]} />
    </svg>
  );
}
