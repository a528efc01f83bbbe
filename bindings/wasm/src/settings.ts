// Bodies and options. Lengths are in metres.

export type Algorithm =
  | "auto"
  | "exact"
  | "navmesh"
  | "visibility"
  | "astar"
  | "astar-smooth"
  | "jps"
  | "theta"
  | "waypoints"
  | "waypoint-table"
  | "octree";

export type LinkKind = "jump" | "drop" | "teleport" | "custom";

/** An upright cylinder that walks, and perhaps jumps. */
export interface Walker {
  fly?: false;
  /** 0.2 unless set. */
  radius?: number;
  /** 1.7 unless set. */
  height?: number;
  /** The highest step; 0.15 of the height unless set. */
  climb?: number;
  /** The steepest ground, in degrees; 45 unless set. */
  slope?: number;
  /** The greatest rise that it jumps. */
  jump?: number;
  /** The widest gap that it jumps; the same as `jump` unless set. */
  leap?: number;
  /** The greatest height that it drops from. */
  drop?: number;
  /** The area types that it keeps off. */
  avoid?: readonly string[];
  /** The closed area types that it may enter. */
  admit?: readonly string[];
}

/** A sphere that flies. Its points are those of its centre. */
export interface Flyer {
  fly: true;
  /** 0.2 unless set. */
  radius?: number;
}

export type Body = Walker | Flyer;

type Axis = "x" | "y" | "z" | "-x" | "-y" | "-z";

interface CommonOptions {
  /** Whether to repair meshes as scans. */
  scanned?: boolean;
  /** The side of a cell; 0.05 unless set, or coarser for a large level or a sparse cloud. */
  cell?: number;
  /** Links and area types, as in a markup file. */
  markup?: object;
  /** A hand-made graph, as in a waypoint file. */
  waypoints?: object;
}

export interface MapOptions extends CommonOptions {
  /** Unless set: y for triangles, and auto for points. */
  up?: Axis | "auto";
  /** The metres in one unit of the mesh. */
  unit?: number;
}

export interface LiveOptions extends CommonOptions {
  /** y unless set. */
  up?: Axis;
  /** The side of a voxel in fusion; the cell's unless set. */
  voxel?: number;
  /** The greatest depth that adds a surface; 4 unless set. */
  maxDepth?: number;
  /** How far `track` believes the frames' own poses. */
  poses?: "given" | "refined" | "tracked";
}

export interface QueryOptions {
  algorithm?: Algorithm;
  /** Makes ground beside a wall `1 + wallCost` times as dear. */
  wallCost?: number;
  /** What area types cost to cross, in place of the markup's costs. */
  areaCosts?: Record<string, number>;
  /** Gives up after so many expansions. */
  budget?: number;
  /** How far sideways an end may move to where the body fits. */
  snap?: number;
  /** Whether a blocked route comes with a path that gets as near as it can. */
  partial?: boolean;
  /** Whether to work out what blocks a route: yes for one, and no for a batch, unless set. */
  explain?: boolean;
}

export interface AgentOptions {
  /** In metres a second; 1 unless set. */
  speed?: number;
  /** Eight times the speed unless set. */
  acceleration?: number;
  /** In degrees a second; 720 unless set. */
  turnRate?: number;
  /** In degrees anticlockwise from +x, seen from above. */
  heading?: number;
  /** How far short of its goal it stops. */
  arrivalRadius?: number;
  algorithm?: Algorithm;
  /** The program moves an external agent at its `velocity`. A person is only kept clear of. */
  control?: "crowd" | "external" | "person";
}
